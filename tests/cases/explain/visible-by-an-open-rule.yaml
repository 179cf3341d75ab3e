# A sprite that is visible only by an order that BYOND leaves unspecified gets a note.
#? why tree => {"verdict": "visible", "notes": [{"note": "unverified"}]}
#? why coin => {"verdict": "visible", "notes": [{"note": "tie"}]}
#? why hat => {"verdict": "visible", "notes": []}
screen: {width: 160, height: 64}
icons:
  big: {size: [64, 64], fill: green}
  dot: {size: [8, 8], fill: red}
atoms:
  - {id: tree, x: 0, y: 63, icon: big}
  - {id: bush, x: 0, y: 63, icon: dot}
  - {id: key, x: 80, y: 63, icon: dot, color: gray}
  - {id: coin, x: 80, y: 63, icon: dot}
  - {id: peg, x: 120, y: 63, icon: dot, color: gray}
  - {id: hat, x: 120, y: 63, icon: dot, layer: 4}
