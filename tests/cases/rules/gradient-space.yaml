# Halfway from red to lime is olive in RGB, and yellow in HSL.
#? pixel 16,16 => {"color": "#808000ff"}
#? pixel 48,16 => {"color": "#ffff00ff"}
frames: 1
screen: {width: 64, height: 32}
icons: {spark: {size: 8, fill: white}}
atoms:
  - {tile: [1, 1], particles: {icon: spark, color: 0.5, gradient: [red, lime]}}
  - {tile: [2, 1], particles: {icon: spark, color: 0.5, gradient: [red, lime, space: COLORSPACE_HSL]}}
