# An unspawned or removed sprite can be queried, and has no pixels.
#? why late => {"frame": 0, "id": "late", "verdict": "hidden", "total": 0, "shown": 0, "causes": [{"cause": "absent", "since": 5}]}
#? why late --frame 5 => {"frame": 5, "verdict": "visible", "causes": [], "notes": [], "parts": []}
#? why hat --frame 8 => {"verdict": "hidden", "causes": [{"cause": "absent", "since": 8}]}
#? why stored => {"verdict": "hidden", "causes": [{"cause": "absent"}]}
#? list --frame 8 => {"sprites": ["late"]}
#? list --frame 600 => exit 2 /600/
screen: {width: 64, height: 64}
icons:
  red: {size: [32, 32], fill: "#ff0000"}
  dot: {size: [8, 8], fill: "#00ff00"}
atoms:
  - {id: early, x: 0, y: 31, icon: dot, overlays: [{id: hat, icon: dot}]}
  - {id: stored, icon: dot}
events:
  - {frame: 5, spawn: {id: late, x: 20, y: 31, icon: dot}}
  - {frame: 8, delete: early}
