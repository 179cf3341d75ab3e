# Only atoms that name a window have a row. One that was killed keeps its row.
#? windows --frame 1 => {"objects": [{"id": "drop", "x": 10.25, "y": 70, "horizontal": false, "vertical": true, "plotted": true, "killed": null}]}
#? windows --frame 9 => {"objects": [{"id": "drop", "plotted": false, "killed": 3}, {"id": "later", "plotted": true}]}
screen: {width: 64, height: 64}
icons:
  red: {size: [32, 32], fill: "#ff0000"}
  dot: {size: [8, 8], fill: "#00ff00"}
windows: {game: [0, 0, 64, 64], kill: [0, 0, 64, 80]}
atoms:
  - {id: still, x: 0, y: 31, icon: dot}
  - {id: drop, x: 10.25, y: 60, icon: dot, velocity: [0, 10], windows: [game, kill]}
events:
  - {frame: 9, spawn: {id: later, x: 0, y: 9, icon: dot, windows: [plot]}}
