# An id with several instances selects all of them.
#? why flame => {"verdict": "partial", "total": 128, "shown": 64, "causes": [{"cause": "covered", "by": "lid", "pixels": 64}]}
#? why pet => {"verdict": "hidden", "causes": [{"cause": "vis-hide"}]}
#? why flane => exit 2 /flame/
screen: {width: 64, height: 64}
icons:
  red: {size: [32, 32], fill: "#ff0000"}
  dot: {size: [8, 8], fill: "#00ff00"}
atoms:
  - {id: flame, icon: dot}
  - {id: left, x: 0, y: 31, vis_contents: [flame]}
  - {id: right, x: 32, y: 31, vis_contents: [flame]}
  - {id: lid, x: 32, y: 31, icon: red, layer: 5}
  - {id: shy, x: 0, y: 63, vis_contents: [{id: pet, icon: dot, vis_flags: VIS_HIDE}]}
