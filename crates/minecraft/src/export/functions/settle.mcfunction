scoreboard players operation @s @NS@.base.@ROW@ = @s @NS@.target.@ROW@
scoreboard players set @s @NS@.cue.@ROW@ 0
