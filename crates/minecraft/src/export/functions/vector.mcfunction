# Run this as a player: function @NS@:@NAME@ {value:[@EXAMPLE@]}
$data modify storage @NS@:signal list set value $(value)
execute unless data storage @NS@:signal list[@LAST@] run return fail
execute if data storage @NS@:signal list[@COUNT@] run return fail
