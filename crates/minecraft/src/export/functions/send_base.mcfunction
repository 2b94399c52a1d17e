execute if score #due @NS@.work matches 0 if score @s @NS@.cue.@ROW@ matches 0.. run scoreboard players operation #word @NS@.work = @s @NS@.base.@ROW@
execute if score #due @NS@.work matches 0 if score @s @NS@.cue.@ROW@ matches 0.. run scoreboard players add #word @NS@.work 1
execute if score #due @NS@.work matches 0 if score @s @NS@.cue.@ROW@ matches 1.. run scoreboard players add #word @NS@.work 16
