# A call goes out four times, since a teleport loses the particles that were spawned just before it.
execute if score #due @NS@.work matches 2..7 unless score #due @NS@.work matches 6 run return 0
# Four colours, each with a byte of the word in blue, and in green the sequence number, plus 128 for a resend.
scoreboard players set #128 @NS@.work 128
scoreboard players set #256 @NS@.work 256
scoreboard players operation #sequence @NS@.work %= #128 @NS@.work
execute if score #due @NS@.work matches 0 run scoreboard players add #sequence @NS@.work 128
scoreboard players operation #sequence @NS@.work *= #256 @NS@.work
@PARTS@# A quick turn hides what is far off, and a spyglass what is within 3 blocks.
execute unless score #due @NS@.work matches 8 at @s anchored eyes positioned ^ ^ ^0.5 run function @NS@:_/spawn with storage @NS@:signal
execute if score #due @NS@.work matches 8 at @s anchored eyes positioned ^ ^ ^5 run function @NS@:_/spawn with storage @NS@:signal
