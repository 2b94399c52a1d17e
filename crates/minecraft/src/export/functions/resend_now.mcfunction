# A channel that a cue has moved is wiped by this, so the resends must go out in the same tick.
scoreboard players set #7 @NS@.work 7
scoreboard players add @s @NS@.restore 6
scoreboard players operation @s @NS@.restore /= #7 @NS@.work
scoreboard players operation @s @NS@.restore *= #7 @NS@.work
