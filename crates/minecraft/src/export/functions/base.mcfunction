execute unless score @s @NS@.value.@ROW@ matches -2147483648.. run scoreboard players set @s @NS@.value.@ROW@ @NO_VALUE@
scoreboard players operation @s @NS@.base.@ROW@ = @s @NS@.value.@ROW@
execute if score @s @NS@.base.@ROW@ matches @NO_VALUE@ run scoreboard players set @s @NS@.base.@ROW@ @REST@
# The mantissa's last bit makes room for a flag.
scoreboard players set #32 @NS@.work 32
scoreboard players operation #low @NS@.work = @s @NS@.base.@ROW@
scoreboard players operation #low @NS@.work %= #32 @NS@.work
execute if score #low @NS@.work matches 16.. run scoreboard players remove @s @NS@.base.@ROW@ 16
# A call that goes out together with the cue came before it.
execute if score @s @NS@.due.@ROW@ matches 9 run scoreboard players add @s @NS@.value.@ROW@ 1
