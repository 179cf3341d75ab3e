# Filters are interpolated by index, parallel animations add up, and a filter's icon may have a state.
#? pixel 4,28 --frame 5 => {"color": "#80ff80ff"}
#? pixel 4,28 --frame 10 => {"color": "#00ff00ff"}
#? why slide --frame 0 => {"total": 1024, "shown": 1024}
#? why slide --frame 5 => {"shown": 576}
#? why cut => {"shown": 64}
frames: 20
screen: {width: 96, height: 32}
icons:
  masks: {states: {full: {fill: white}, dot: {size: 8, fill: white}}}
atoms:
  - {id: lamp, tile: [1, 1], icon: {fill: white}, filters: {type: color, color: white}}
  - {id: slide, tile: [2, 1], icon: {fill: red}, filters: {type: alpha, icon: masks, icon_state: full}}
  - {id: cut, tile: [3, 1], icon: {fill: red}, filters: {type: alpha, icon: masks, icon_state: dot}}
events:
  - frame: 0
    animate:
      - {id: lamp, time: 10, to: {filters: {type: color, color: [0, 0, 0, 0, 1, 0, 0, 0, 0]}}}
      - {id: slide, time: 10, to: {filters: {type: alpha, icon: masks, icon_state: full, x: 16}}}
      - id: slide
        time: 10
        flags: PARALLEL
        to: {filters: {type: alpha, icon: masks, icon_state: full, x: 16, y: 16}}
