# Any two sprites are ordered by the keys of their ancestors in the nearest common group.
#? why halo --against door => {"earlier": "halo", "later": "door", "rule": "layer", "earlier_via": "saint", "overlap": 64}
#? why door --against halo => {"earlier": "halo", "later": "door", "rule": "layer"}
#? why halo --against saint => {"later": "halo", "rule": "layer", "earlier_via": null, "later_via": null}
#? why bird --against door => {"earlier": "bird", "rule": "plane", "earlier_via": "relay", "overlap": 0}
#? why bird --against sky => {"later": null, "rule": null}
#? why bird --against bird => exit 2 /itself/
#? why door => {"covers": [{"id": "saint", "pixels": 1024}]}
#? why bird => {"verdict": "visible", "notes": [{"note": "tinted", "by": "sky", "origin": "against.yaml:20"}]}
#? groups => {"targets": [{"name": "*sky", "owner": "sky", "readers": [{"id": "relay", "as": "icon", "fault": null}]}]}
screen: {width: 64, height: 64}
icons:
  red: {size: [32, 32], fill: "#ff0000"}
  dot: {size: [8, 8], fill: "#00ff00"}
atoms:
  - {id: saint, x: 0, y: 31, icon: red, appearance_flags: KEEP_TOGETHER, overlays: [{id: halo, icon: dot, layer: 10}]}
  - {id: door, x: 0, y: 31, icon: red, layer: 4}
  - {id: bird, x: 40, y: 31, icon: dot, plane: 10}
  - {id: relay, screen_loc: "1,1", plane: -1, render_source: "*sky"}
  - {id: sky, screen_loc: "1,1", plane: 10, appearance_flags: PLANE_MASTER, render_target: "*sky", color: "#88f"}
