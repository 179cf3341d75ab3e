# Keys and constants match in any case; ids, states and palette entries are text as written.
#? why on => {"verdict": "visible", "total": 6}
#? why 1.10 => {"verdict": "visible", "total": 1}
#? why 1.10 --set 1.10.alpha=0 => {"verdict": "hidden"}
#? why 1.1 => exit 2 /1\.1/
#? why null => {"id": "null"}
#? why "my crate" --set "my crate.ICON_STATE=roll" => {"causes": [{"cause": "missing-state", "suggest": "Roll"}]}
#? why atom5 => {"verdict": "visible"}
#? why Héro => {"id": "Héro"}
#? why Lantern => {"id": "Héro"}
#? show on => {"vars": {"layer": {"value": 4.5, "origin": "odd-text.yaml:20"}, "icon_state": {"value": "1.10"}, "appearance_flags": {"value": 34}, "plane": {"value": 0}, "maptext": {"value": null}}}
SCREEN: {Width: 64, HEIGHT: 64, Background: Navy}
Icons:
  no:
    States:
      1.10: {Palette: {y: "#ffd75f", 0: RED, Y: "#FFF"}, Pixels: [".y0.", "yYyy"]}
      off: {palette: {1: white}, pixels: [1]}
      Roll: {size: [2, 2], fill: "#1234"}
Atoms:
  - {ID: on, X: 0, Y: 9, Icon: no, Icon_State: 1.10, Layer: mob_layer + 0.5, Appearance_Flags: [keep_together, Reset_Color]}
  - {id: 1.10, x: 1e1, y: 0x9, icon: no, icon_state: off, dir: north}
  - {id: "null", x: +20, y: 9.9, icon: no, icon_state: Roll, layer: (1 << 2) / 2}
  - {id: my crate, x: 30, y: 9, icon: no, icon_state: Roll, overlays: ~}
  - &a {x: 40, y: 9, icon: no, icon_state: Roll}
  - {<<: *a, id: Héro, name: Lantern, x: 50}
