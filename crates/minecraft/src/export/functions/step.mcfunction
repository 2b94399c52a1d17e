# `cue` is the cue that has the channel, or 0 once that has ended. `base` is what the channel held before its steps.
execute unless score @s @NS@.cue.@ROW@ matches 0.. run function @NS@:_/base/@ROW@
execute if score @s @NS@.cue.@ROW@ matches 1.. unless score @s @NS@.cue.@ROW@ = #cue @NS@.work run function @NS@:_/settle/@ROW@
scoreboard players operation @s @NS@.cue.@ROW@ = #cue @NS@.work
scoreboard players operation @s @NS@.target.@ROW@ = #word @NS@.work
