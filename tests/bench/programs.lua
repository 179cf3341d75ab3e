-- The programs of the benchmark's `dm` section. Each returns the same number as its namesake in programs.dm.
-- Usage: lua5.4 programs.lua NAME

local programs = {}

local function compute_fibonacci(n)
    if n < 2 then return n end
    return compute_fibonacci(n - 1) + compute_fibonacci(n - 2)
end

local Counter = {}
Counter.__index = Counter

function Counter:add(amount)
    self.count = (self.count + amount) % 1000
    return self.count
end

function programs.calls()
    local counter = setmetatable({count = 0}, Counter)
    for _ = 1, 3000000 do counter:add(7) end
    return (compute_fibonacci(32) + counter.count) % 99991
end

function programs.vars()
    local particles = {}
    for i = 1, 1000 do particles[i] = {x = 0, y = 0, dx = i % 5, dy = 2} end
    for _ = 1, 4000 do
        for i = 1, #particles do
            local particle = particles[i]
            particle.x = particle.x + particle.dx
            particle.y = particle.y + particle.dy
            if particle.x > 500 then particle.x = particle.x - 500 end
        end
    end
    local total = 0
    for _, particle in ipairs(particles) do total = total + particle.x + particle.y end
    return total % 99991
end

function programs.lists()
    local total = 0
    for _ = 1, 200 do
        local items = {}
        for i = 1, 10000 do items[#items + 1] = i end
        for i = 2, #items do items[i] = (items[i] + items[i - 1]) % 1000 end
        for i = 1, #items do total = (total + items[i]) % 99991 end
    end
    return total
end

function programs.associations()
    local keys = {}
    for i = 1, 1000 do keys[i] = "key" .. i end
    local total = 0
    for pass = 1, 1000 do
        local counts = {}
        for i = 1, #keys do counts[keys[i]] = pass end
        for i = 1, #keys do
            local key = keys[i]
            counts[key] = counts[key] + 1
        end
        for i = 1, #keys do total = (total + counts[keys[i]]) % 99991 end
    end
    return total
end

function programs.text()
    local total = 0
    for i = 1, 400000 do
        local line = "item " .. i % 5000 .. " of " .. i % 77
        local word = line:sub(1, 7):upper()
        total = (total + line:find(" of ", 1, true) + #(word .. line)) % 99991
    end
    return total
end

function programs.arithmetic()
    local total = 0
    for i = 1, 3000 do
        for j = 1, 2000 do
            local value = (i * 3 + j) % 97
            if value > 40 then
                total = total + (value * 2 - 1)
            else
                total = total + value / 2 * 4
            end
            if total > 99991 then total = total - 99991 end
        end
    end
    return total
end

print(string.format("%d", programs[arg[1]]()))
