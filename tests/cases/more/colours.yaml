# Colours, matrices and blend modes, by their formulas.
#? pixel 1,30 --set top.color=[0,0,1,0,1,0,1,0,0] => {"color": "#204080ff"}
#? pixel 1,30 --set top.color=[1,0,0,0,1,0,0,0,1,0.25,0,0] => {"color": "#c04020ff"}
#? pixel 1,30 --set "top.color=['#00f', null, '#f00']" => {"color": "#204080ff"}
#? pixel 1,30 --set "top.color=list(0,0,1,0,1,0,1,0,0)" => {"color": "#204080ff"}
#? pixel 1,30 --set "top.color=rgb(255,0,0)" => {"color": "#800000ff"}
#? pixel 1,30 --set top.color=[0,0,1,0,1,0,1,0,0] --set top.alpha=128 => {"color": "#304060ff"}
#? pixel 1,30 --set top.color=[0,0,1,0,1,0,1,0,0] --set owner.color=#f00 => {"color": "#200000ff"}
#? pixel 1,30 --set top.color=#f00 --set owner.color=[0,0,1,0,1,0,1,0,0] => {"color": "#000080ff"}
#? pixel 1,30 --set owner.color=#ff000080 --set top.appearance_flags=RESET_COLOR => {"color": "#604030ff"}
#? pixel 1,30 --set top.color=silver => {"color": "#603018ff"}
#? pixel 1,30 --set top.blend_mode=BLEND_ADD => {"color": "#c08060ff"}
#? pixel 1,30 --set owner.blend_mode=BLEND_ADD => {"color": "#c08060ff"}
#? pixel 1,30 --set owner.blend_mode=BLEND_ADD --set top.blend_mode=BLEND_OVERLAY => {"color": "#804020ff"}
#? pixel 1,30 --set top.blend_mode=BLEND_SUBTRACT => {"color": "#000020ff"}
#? pixel 1,30 --set top.blend_mode=BLEND_MULTIPLY --set top.alpha=128 => {"color": "#302824ff"}
#? pixel 1,30 --set owner.blend_mode=BLEND_MULTIPLY --set owner.appearance_flags=KEEP_TOGETHER => {"color": "#201008ff"}
#? why top --set top.blend_mode=BLEND_INSET_OVERLAY --set owner.appearance_flags=KEEP_TOGETHER --set owner.icon=dot => {"shown": 64, "causes": [{"cause": "blend", "pixels": 960}]}
#? why top --set top.blend_mode=BLEND_INSET_OVERLAY --set owner.icon=dot => {"verdict": "visible"}
#? why top --set top.color=[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,0] => {"causes": [{"cause": "alpha", "by": "top"}]}
#? why top --set top.alpha=1 --set owner.alpha=1 => {"causes": [{"cause": "alpha"}]}
#? why top --set top.transform=[1,0,8,0,1,8] => {"shown": 768, "causes": [{"cause": "off-screen"}]}
#? why top --set top.transform=[0,1,0,-1,0,0] => {"verdict": "visible", "total": 1024}
#? why top --set top.transform=[-1,0,0,0,1,0] => {"verdict": "visible", "total": 1024}
#? why top --set top.transform=[0.5,0,0,0,0.5,0] => {"verdict": "visible", "total": 256}
#? why top --set top.transform=[0.001,0,0,0,0.001,0] => {"verdict": "hidden", "causes": [{"cause": "transform", "by": "top"}]}
#? why top --set owner.transform=[0,0,0,0,0,0] --set top.appearance_flags=RESET_TRANSFORM => {"verdict": "visible"}
#? pixel 1,30 --set top.alpha=255*0.5 => {"color": "#604030ff"}
#? why top --set top.alpha=300 => exit 2 /from 0 to 255/
screen: {width: 64, height: 64}
icons:
  red: {size: [32, 32], fill: "#ff0000"}
  blue: {size: [32, 32], fill: "#0000ff"}
  dot: {size: [8, 8], fill: "#00ff00"}
  grey: {size: [32, 32], fill: "#404040"}
  brown: {size: [32, 32], fill: "#804020"}
atoms:
  - {id: floor, x: 0, y: 31, icon: grey, layer: 2}
  - {id: owner, x: 0, y: 31, overlays: [{id: top, icon: brown}]}
