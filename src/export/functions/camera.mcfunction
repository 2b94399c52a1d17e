# A particle that is always alive carries the camera. Every other one is out of a spyglass's reach.
scoreboard players add #carrier @NS@.work 1
execute if score #carrier @NS@.work matches 1 as @a at @s anchored eyes run particle minecraft:entity_effect{color:@COLOUR@} ^ ^ ^0.5 0 0 0 0 1 force @s
execute if score #carrier @NS@.work matches 3 as @a at @s anchored eyes run particle minecraft:entity_effect{color:@COLOUR@} ^ ^ ^5 0 0 0 0 1 force @s
execute if score #carrier @NS@.work matches 4.. run scoreboard players set #carrier @NS@.work 0
