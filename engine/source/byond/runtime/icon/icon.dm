// Icons that code builds and changes.

/icon
	var/icon

	New(icon, icon_state, dir, frame, moving)

	proc/Blend(icon, function, x, y)
	proc/Crop(x1, y1, x2, y2)
	proc/DrawBox(rgb, x1, y1, x2, y2)
	proc/Flip(dir)
	proc/GetPixel(x, y, icon_state, dir, frame, moving)
	proc/Height()
	proc/IconStates(mode)
	proc/Insert(new_icon, icon_state, dir, frame, moving, delay)
	proc/MapColors()
	proc/Scale(width, height)
	proc/SetIntensity(r, g, b)
	proc/Shift(dir, offset, wrap)
	proc/SwapColor(old_rgb, new_rgb)
	proc/Turn(angle)
	proc/Width()
