# Adds to a cue's word the tick in which it first showed, and its age in units of 64 ticks.
scoreboard players operation #start @NS@.work = #now @NS@.work
scoreboard players operation #start @NS@.work -= #age @NS@.work
scoreboard players add #start @NS@.work 1
scoreboard players set #by @NS@.work 24000
scoreboard players operation #start @NS@.work %= #by @NS@.work
scoreboard players set #by @NS@.work 4
scoreboard players operation #start @NS@.work *= #by @NS@.work
scoreboard players set #by @NS@.work 64
scoreboard players operation #age @NS@.work /= #by @NS@.work
scoreboard players set #by @NS@.work 131072
scoreboard players operation #age @NS@.work *= #by @NS@.work
scoreboard players operation #word @NS@.work += #start @NS@.work
scoreboard players operation #word @NS@.work += #age @NS@.work
