# As in tgstation: the emissive plane is relayed to a slate, whose red channel masks the lighting
# plate, and to a bloom plate that is added to the lighting.
#? why glow => {"verdict": "partial", "shown": 192, "causes": {"has": [{"cause": "covered", "by": "blocker"}]}, "notes": {"has": [{"note": "mask", "by": "lighting", "affects": ["console", "mouse"]}, {"note": "masked-by", "by": "blocker"}]}}
#? why mouse => {"notes": {"has": [{"note": "masked-by", "by": "glow", "via": "lighting", "blocker": "missing"}]}}
#? why crate => {"notes": {"lacks": [{"blocker": "missing"}, {"blocker": "misplaced"}]}}
#? why console:icon --set blocker.pixel_y=8 => {"notes": {"has": [{"note": "masked-by", "by": "blocker", "blocker": "misplaced"}]}}
#? why crate --set blocker.layer=1 => {"notes": {"has": [{"note": "masked-by", "by": "glow", "blocker": "misplaced"}]}}
#? why blocker --set glow.alpha=0 => {"verdict": "hidden", "fixes": []}
#? why glow --set night.alpha=0 --set blocker.alpha=0 --set bloom_relay.alpha=0 => {"verdict": "visible", "notes": {"has": [{"note": "no-effect", "by": "lighting"}]}}
#? why sign => {"notes": {"has": [{"note": "above-lighting", "by": "lighting_relay"}]}}
#? pixel 12,20 => {"history": {"has": [{"id": "glow", "role": "mask"}, {"id": "lighting", "role": "plane-master"}]}}
#? check --fail-on none => {"findings": {"lacks": ["glow", "blocker"]}}
screen: {width: 32, height: 32}
atoms:
  - {id: console, tile: [1, 1], layer: 2, icon: {fill: teal}, overlays: [{id: glow, plane: 13, icon: {size: 16, fill: red}}]}
  - {id: crate, tile: [1, 1], layer: 3, icon: {size: 8, fill: maroon}, overlays: [{id: blocker, plane: 13, icon: {size: 8, fill: black}}]}
  - {id: mouse, x: 12, y: 31, layer: 4, icon: {size: 4, fill: gray}}
  - {id: sign, x: 24, y: 7, plane: 31, icon: {size: 4, fill: lime}}
  - {id: night, tile: [1, 1], plane: 15, icon: {fill: "#222"}}
  - {id: emissive, screen_loc: "1,1", plane: 13, appearance_flags: PLANE_MASTER, render_target: "*emissive"}
  - {screen_loc: "1,1", plane: 14, render_source: "*emissive"}
  - {id: slate, screen_loc: "1,1", plane: 14, appearance_flags: PLANE_MASTER, render_target: "*slate",
     filters: {type: color, color: [0,0,0,1, 0,0,0,0, 0,0,0,0, 0,0,0,0, 1,1,1,0]}}
  - {screen_loc: "1,1", plane: 16, render_source: "*emissive"}
  - {id: bloom, screen_loc: "1,1", plane: 16, appearance_flags: PLANE_MASTER, render_target: "*bloom",
     filters: [{type: alpha, render_source: "*slate"}]}
  - {id: bloom_relay, screen_loc: "1,1", plane: 15, layer: 9, render_source: "*bloom", blend_mode: BLEND_ADD}
  - {id: lighting, screen_loc: "1,1", plane: 15, appearance_flags: PLANE_MASTER, render_target: "*lighting",
     filters: {type: alpha, render_source: "*slate", flags: MASK_INVERSE}}
  - {id: lighting_relay, screen_loc: "1,1", plane: 30, render_source: "*lighting", blend_mode: BLEND_MULTIPLY}
