# SEE_INFRA reveals an atom in the dark within its infra_luminosity, but not its tile.
#? why near => {"verdict": "visible"}
#? why far => {"verdict": "hidden", "causes": [{"cause": "out-of-sight"}]}
#? why floor => {"verdict": "hidden", "causes": [{"cause": "out-of-sight"}]}
#? why near --set viewer.sight=0 => {"verdict": "hidden"}
frames: 1
screen: {width: 160, height: 32}
map: {dark: true}
viewer: {eye: [1, 1], sight: SEE_INFRA}
atoms:
  - {id: floor, tile: [4, 1], layer: 2, icon: {fill: gray}}
  - {id: near, tile: [4, 1], icon: {size: 8, fill: red}, infra_luminosity: 4}
  - {id: far, tile: [5, 1], icon: {size: 8, fill: red}, infra_luminosity: 4}
