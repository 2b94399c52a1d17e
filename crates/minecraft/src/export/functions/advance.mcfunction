# The player's game plays the cue. This only keeps track, so that what the game loses can be sent again.
scoreboard players add @s @NS@.age.@ROW@ 1
scoreboard players add @s @NS@.at.@ROW@ @TICK@
function @NS@:_/cue/@ROW@/steps
execute if score @s @NS@.at.@ROW@ matches ..@LAST@ run return run scoreboard players set @s @NS@.playing 1
@THEN@
