# Wide pixels, a priority screen, and a missing file.
screen: {width: 16, height: 16, pixel_aspect: 2}
picture:
  shapes: [{rect: [8, 0, 12, 16], color: "#808080", priority: 12}]
atoms:
  - {id: ego, icon: {size: [3, 6], fill: white}, x: 8, y: 10, priority: 6}
  - {id: lost, icon: nowhere.png, x: 1, y: 4}
