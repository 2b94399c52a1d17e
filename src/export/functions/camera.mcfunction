# A particle carries the camera. Every other one is out of a spyglass's reach.
scoreboard players add #carrier @NS@.work 1
execute if score #carrier @NS@.work matches 1 as @PLAYERS@ @NEAR@
execute if score #carrier @NS@.work matches 3 as @PLAYERS@ @FAR@
execute if score #carrier @NS@.work matches 4.. run scoreboard players set #carrier @NS@.work 0
