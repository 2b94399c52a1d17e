# A call goes out four times, since a teleport loses the particles that were spawned just before it.
execute if score #due @NS@.work matches 2..7 unless score #due @NS@.work matches 6 run return 0
# Four colours, each with the sequence number in green and a byte of the word in blue.
scoreboard players set #256 @NS@.work 256
execute if score #due @NS@.work matches 0 run scoreboard players add #word @NS@.work 1
scoreboard players operation #sequence @NS@.work %= #256 @NS@.work
scoreboard players operation #sequence @NS@.work *= #256 @NS@.work
@PARTS@# A quick turn hides what is far off, and a spyglass what is within 3 blocks.
execute unless score #due @NS@.work matches 8 at @s anchored eyes positioned ^ ^ ^0.5 run function @NS@:_/spawn with storage @NS@:signal
execute if score #due @NS@.work matches 8 at @s anchored eyes positioned ^ ^ ^5 run function @NS@:_/spawn with storage @NS@:signal
