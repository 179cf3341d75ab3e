# Where BYOND's rule is unsettled, a note says what the other reading would give.
#? why poster => {"notes": {"has": [{"note": "unverified", "text": "In BYOND an atom with a pixel offset may win a tie; poster would then be drawn over sign."}]}}
#? why first => {"notes": {"has": [{"note": "unverified", "text": "Underlays are drawn in list order here, but in BYOND the first may be on top; first would then be drawn over second."}]}}
#? why moon => {"notes": {"has": [{"note": "unverified", "text": "In BYOND the offset of visual contents may go through the owner's transform; planet's would then move moon by 8 pixels right."}]}}
screen: {width: 128, height: 32}
atoms:
  - {id: poster, tile: [1, 1], pixel_x: 2, icon: {size: 8, fill: red}}
  - {id: sign, tile: [1, 1], icon: {size: 16, fill: blue}}
  - {id: pipe, tile: [2, 1], underlays: [{id: first, icon: {fill: red}}, {id: second, icon: {fill: blue}}]}
  - {id: planet, tile: [3, 1], transform: [2, 0, 0, 0, 1, 0], vis_contents: [{id: moon, pixel_x: 8, icon: {size: 8, fill: white}}]}
