# Run this as a player: the cue starts, or starts again.
execute if score @s @NS@.age.@ROW@ matches 0.. run function @NS@:_/cue/@ROW@/end
scoreboard players set @s @NS@.age.@ROW@ 0
scoreboard players set @s @NS@.at.@ROW@ 0
scoreboard players set @s @NS@.playing 1
scoreboard players set #word @NS@.work @PLAYS@
function @NS@:_/set/@ROW@
function @NS@:_/cue/@ROW@/steps
