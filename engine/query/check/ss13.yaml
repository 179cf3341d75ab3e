# The preset ss13: what Space Station 13 maps hide, stack or leave undrawn on purpose.
ignore:
  # Floors, and what is laid on them or under walls and machines.
  - cause: [hidden, tie]
    type:
      - /turf
      - /obj/structure/cable
      - /obj/cable
      - /obj/machinery/power/data_terminal
      - /obj/machinery/power/terminal
      - /obj/structure/disposalpipe
      - /obj/disposalpipe
      - /obj/machinery/atmospherics/pipe
      - /obj/machinery/duct
      - /obj/machinery/drainage
      - /obj/machinery/navbeacon
      - /obj/machinery/bluespace_beacon
      - /obj/machinery/air_sensor
      - /obj/machinery/light/floor
      - /obj/structure/lattice
      - /obj/lattice
      - /obj/grille/catwalk
      - /obj/structure/alien/weeds
      - /obj/structure/broken_flooring
      - /obj/structure/fake_stairs
      - /obj/structure/fans/tiny
      - /obj/structure/fluff
      - /obj/structure/marker_beacon
      - /obj/structure/safe/floor
      - /obj/structure/stone_tile
      - /obj/structure/transport
      - /obj/structure/industrial_lift
      - /obj/item/ammo_casing
      - /obj/effect/decal
      - /obj/effect/turf_decal
      - /obj/effect/floor_decal
      - /obj/decal
  # Doors and curtains open, mobs walk away, lifts move, and webs, resin and foam are cut down.
  - cause: [hidden, tie]
    by:
      - /obj/machinery/door
      - /obj/structure/mineral_door
      - /obj/structure/curtain
      - /mob
      - /obj/critter
      - /obj/machinery/vehicle
      - /obj/structure/transport
      - /obj/structure/industrial_lift
      - /obj/structure/spider
      - /obj/structure/alien
      - /obj/structure/foamedmetal
      - /obj/structure/barricade
  # Plants grow over each other, and loot is hidden behind scenery.
  - cause: [hidden, tie, duplicate]
    type: &plants [/obj/structure/flora, /obj/shrub, /obj/tree1, /obj/spacevine]
  - cause: [hidden, tie]
    by: *plants
  - cause: [hidden, tie]
    by:
      - /obj/structure/billboard
      - /obj/structure/fluff
      - /obj/structure/shipping_container
      - /obj/structure/statue
      - /obj/effect/overlay
      - /obj/decal/fakeobjects
  # Helpers, landmarks and random spawners have icons only for the map editor.
  - cause: [hidden, tie, cycle, missing-state]
    type: &editor_markers
      - /obj/effect/mapping_helpers
      - /obj/effect/baseturf_helper
      - /obj/effect/landmark
      - /obj/landmark
      - /obj/effect/mob_spawn
      - /obj/effect/gibspawner
      - /obj/effect/spawner/random
      - /obj/effect/spawner/surgery_tray
      - /obj/random_item_spawner
      - /obj/effect/paint
      - /obj/effect/paint_stripe
      - /obj/effect/step_trigger
      - /obj/effect/bump_teleporter
      - /obj/effect/light_emitter
      - /obj/map/light
      - /obj/turbolift_map_holder
  - cause: [hidden, tie, cycle]
    by: *editor_markers
  # Each copy spawns something or adds to an effect. A second paint or damage marker changes nothing.
  - cause: duplicate
    type:
      - /mob
      - /obj/critter
      - /obj/effect/spawner/random
      - /obj/effect/spawner/newbomb
      - /obj/random_item_spawner
      - /obj/fluid_spawner
      - /obj/effect/mob_spawn
      - /obj/effect/gibspawner
      - /obj/effect/holodeck_effect
      - /obj/effect/landmark
      - /obj/landmark
      - /obj/effect/light_emitter
      - /obj/map/light
      - /obj/effect/paint
      - /obj/effect/paint_stripe
      - /obj/effect/mapping_helpers/broken_floor
      - /obj/effect/mapping_helpers/burnt_floor
      - /obj/effect/mapping_helpers/no_lava
  # Translucent decals are stacked for a deeper color, and spare equipment is stacked in storage.
  - cause: duplicate
    type:
      - /obj/effect/turf_decal
      - /obj/effect/floor_decal
      - /obj/decal
      - /obj/structure/bed/roller
      - /obj/structure/bed/medical/emergency
      - /obj/structure/chess
      - /obj/machinery/iv_drip
      - /obj/machinery/shieldgenerator
  # Shutters and firedoors lie open, under windows and whatever else stands in the doorway.
  - cause: [hidden, tie]
    type: [/obj/machinery/door/poddoor, /obj/machinery/door/firedoor, /obj/machinery/door/blast]
  # A window is built over its grille.
  - cause: [hidden, tie]
    type: [/obj/structure/grille, /obj/grille]
    by: [/obj/structure/window, /obj/window]
  # Rock is mined to reveal what is inside it.
  - cause: [hidden, tie]
    by: [/turf/closed/mineral, /turf/simulated/mineral, /turf/simulated/wall/asteroid]
  # This art is chosen, smoothed or recolored at run time.
  - cause: [missing-state, bad-value]
    type: [/turf/closed/mineral, /obj/effect/decal/cleanable, /obj/decal/cleanable]
  - cause: missing-state
    type: /mob/living/carbon
  # Some codebases move these onto the wall as the round starts.
  - cause: [hidden, tie]
    type: [/obj/machinery/power/apc, /obj/machinery/flasher]
    by: [/obj/item, /obj/structure/table, /obj/structure/closet, /obj/machinery/vending]
  # An effect with no alpha is shown to some players as an image.
  - cause: alpha
    type: /obj/effect
  # A template is loaded into a larger map, so its wall mounts may be past its edge.
  - cause: off-screen
  # Players move items, so their order on a side map is not the mapper's to fix.
  - cause: cycle
    type: &loose [/obj/item, /mob, /obj/structure/table]
  - cause: cycle
    by: *loose
  - cause: cycle
    type: /obj/structure/closet
    by: /obj/structure/closet
  # Dirt is piled on, and a spawner is replaced by what it spawns.
  - cause: [hidden, tie, duplicate]
    type: [/obj/effect/decal/cleanable, /obj/effect/spawner/lootdrop, /obj/random]
  - cause: [hidden, tie]
    type: /obj/item
    by: [/obj/effect/spawner/lootdrop, /obj/random]
  # Docking ports and triggers are never shown, and turrets only when they are raised.
  - cause: invisible
    type: [/obj/docking_port, /obj/effect, /obj/abstract, /obj/machinery/porta_turret]
  # Items are stacked, and a closet takes in those on its tile when the round starts.
  - cause: [hidden, tie, duplicate]
    type: /obj/item
    by: [/obj/item, /obj/structure/closet, /obj/storage]
  # Tables and racks are there to be covered with items.
  - cause: [hidden, tie]
    type: [/obj/structure/table, /obj/structure/rack, /obj/table, /obj/rack]
    by: /obj/item
  # A running game draws its lighting, parallax and click catcher with screen objects that change no pixel themselves.
  - cause: hidden
    type:
      - /atom/movable/render_plane_relay
      - /atom/movable/screen/plane_master
      - /atom/movable/screen/click_catcher
      - /atom/movable/screen/fullscreen
      - /atom/movable/screen/parallax_home
      - /atom/movable/screen/parallax_layer
      - /atom/movable/lighting_object
      - /obj/screen/click_catcher
      - /obj/screen/fullscreen
      - /obj/screen/parallax_layer
      - /obj/screen/plane_master
      - /obj/starlight_appearance
  # An indicator that is off is transparent, or has a state that its icon lacks.
  - cause: alpha
    type: [/atom/movable/screen, /obj/screen]
  - cause: missing-state
    type:
      - /area
      - /obj/effect/abstract/gas_visual
      - /obj/effect/overlay/vis
      - /atom/movable/screen/healthdoll
      - /atom/movable/screen/pull
      - /atom/movable/screen/spacesuit
      - /atom/movable/screen/stamina
      - /obj/screen/pull
