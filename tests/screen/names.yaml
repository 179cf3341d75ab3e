screen: {width: 8, height: 8}
icons: {dot: {size: [2, 2], fill: white}}
atoms:
  - {id: 勇者の剣, icon: dot, x: 0, y: 1}
  - {id: "cafe\u0301", icon: dot, x: 2, y: 3}
  - {id: "red\e[31m", icon: dot, x: 4, y: 5}
  - {id: a_name_that_is_far_too_long_for_any_column_of_the_list, icon: dot, x: 6, y: 7}
