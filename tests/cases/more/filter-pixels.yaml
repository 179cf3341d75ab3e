# The alpha, color and layer filters, pixel by pixel. A mask is centred, and its y is up.
#? why cut => {"total": 1024, "shown": 64, "causes": [{"cause": "masked", "by": "cut", "pixels": 960}]}
#? pixel 16,9 => {"color": "#ff0000ff"}
#? pixel 15,9 => {"color": "#000000ff"}
#? pixel 23,16 => {"color": "#ff0000ff"}
#? pixel 23,17 => {"color": "#000000ff"}
#? pixel 16,9 --set "cut.filters=[{type: alpha, icon: half}]" => {"color": "#800000ff"}
#? pixel 16,9 --set "cut.filters=[{type: alpha, icon: half, flags: MASK_INVERSE}]" => {"color": "#7f0000ff"}
#? pixel 16,16 --set "cut.filters=[{type: alpha, icon: dot, flags: MASK_SWAP}]" => {"color": "#00ff00ff"}
#? pixel 1,1 --set "cut.filters=[{type: color, color: [0,0,1, 0,1,0, 1,0,0]}]" => {"color": "#0000ffff"}
#? pixel 1,1 --set "cut.filters=[{type: color, color: [0,0,1, 0,1,0, 1,0,0]}]" --set cut.color=#ff0000 => {"color": "#000000ff"}
#? pixel 1,1 --set "cut.filters=[{type: color, space: FILTER_COLOR_HSV, color: [1,0,0, 0,1,0, 0,0,1, 0.5,0,0]}]" => {"color": "#00ffffff"}
#? pixel 1,1 --set "cut.filters=[{type: color, space: COLORSPACE_HSL, color: [1,0,0, 0,0,0, 0,0,1]}]" => {"color": "#808080ff"}
#? pixel 16,16 --set "cut.filters=[{type: layer, icon: dot}]" => {"color": "#00ff00ff"}
#? pixel 16,16 --set "cut.filters=[{type: layer, icon: dot, flags: FILTER_UNDERLAY}]" => {"color": "#ff0000ff"}
#? pixel 16,16 --set "cut.filters=[{type: layer, icon: dot, blend_mode: BLEND_ADD, color: '#808080'}]" => {"color": "#ff8000ff"}
#? pixel 36,16 --set "cut.filters=[{type: layer, icon: dot, x: 20}]" => {"color": "#00ff00ff"}
#? pixel 9,9 --set "cut.filters=[{type: layer, icon: dot, transform: [2,0,0,0,2,0]}]" => {"color": "#00ff00ff"}
#? why cut --set "cut.filters=[{type: alpha, render_source: nothing}]" => {"verdict": "visible"}
#? why cut --set "cut.filters=[{type: alpha, render_source: self}]" --set cut.render_target=self => {"verdict": "visible"}
#? why cut --set "cut.filters=[{type: alpha, render_source: '*hole', flags: MASK_INVERSE}]" => {"shown": 960}
#? check --set "cut.filters=[{type: alpha, render_source: '*hole', flags: MASK_INVERSE}]" => {"findings": []}
#? check => exit 1 {"findings": [{"id": "hole", "cause": "render-target", "by": "hole"}]}
#? why tag --set tag.shown=true => {"verdict": "visible"}
#? why tag --set tag.shown=true --set cut.appearance_flags=KEEP_TOGETHER => {"verdict": "hidden", "causes": [{"cause": "masked", "by": "cut"}]}
#? pixel 16,9 --set cut.appearance_flags=KEEP_TOGETHER --set tag.pixel_x=50 --set tag.shown=true => {"color": "#ff0000ff"}
#? why cut:icon --set "cut.filters=[{type: color, color: [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,0]}]" => {"verdict": "hidden", "causes": [{"by": "cut"}]}
screen: {width: 64, height: 64}
icons:
  red: {size: [32, 32], fill: "#ff0000"}
  blue: {size: [32, 32], fill: "#0000ff"}
  dot: {size: [8, 8], fill: "#00ff00"}
  half: {size: [32, 32], fill: "#00000080"}
atoms:
  - {id: cut, x: 0, y: 31, icon: red, filters: [{type: alpha, icon: dot, x: 4, y: 3}], overlays: [{id: tag, icon: dot, shown: false}]}
  - {id: hole, x: 40, y: 63, icon: dot, render_target: "*hole"}
