data modify storage @NS@:signal value set from storage @NS@:signal list[@PART@]
function @NS@:_/encode
execute if score #valid @NS@.work matches 0 run return fail
scoreboard players operation #word@PART@ @NS@.work = #word @NS@.work
