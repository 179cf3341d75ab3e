frames: 24
screen: {width: 96, height: 64}
icons:
  block: {size: 8, fill: teal}
  door: {size: 8, states: {shut: {fill: gray}, opening: {frames: [{fill: silver}, {fill: white}]}}}
atoms:
  - {id: hero, tile: [1, 1], icon: block, glide_size: 8}
  - {id: buoy, tile: [2, 2], icon: block, images: [{id: halo, icon: block, override: true}]}
  - {id: door, tile: [3, 1], icon: door, icon_state: shut}
  - {id: shot, x: 80, y: 9, icon: block, velocity: [3, 0], windows: [kill]}
  - {id: ghost, x: 9, y: 9, icon: block, frozen: {gone: deleted, since: 0}}
events:
  - {frame: 1, set: {hero: {tile: [2, 1]}}}
  - frame: 2
    animate:
      id: buoy
      loop: 2
      easing: BOUNCE_EASING
      steps:
        - {time: 4, to: {pixel_y: 4, color: red}}
        - {time: 3, to: {transform: [0, 1, 0, -1, 0, 0]}}
  - {frame: 4, flick: {id: door, icon_state: opening}}
  - {frame: 12, spawn: {id: shot, x: 0, y: 9, icon: block}}
  - {frame: 14, set: {screen: {camera: [4, 0]}}, delete: halo}
