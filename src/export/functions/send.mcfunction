# Due counts down from 9 after a call. At 9 the signal is new, below it a repeat, and at 0 a resend.
scoreboard players operation #due @NS@.work = @s @NS@.due.@ROW@
execute if score #due @NS@.work matches 1.. run scoreboard players remove @s @NS@.due.@ROW@ 1
execute unless score #due @NS@.work matches 1..8 run scoreboard players add @s @NS@.sent.@ROW@ 1
scoreboard players operation #sequence @NS@.work = @s @NS@.sent.@ROW@
scoreboard players operation #word @NS@.work = @s @NS@.value.@ROW@
@COLOURS@function @NS@:_/signal
