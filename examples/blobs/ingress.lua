-- The two ingress functions, computed again. Each returns what it accepts, or nil and the whole
-- text of its refusal.
local ingress = {}

local function read_item(item, index)
  if seam.type(item) ~= "record" then
    return nil, ("ranges[%d] must be an object"):format(index)
  end
  for _, name in ipairs { "offset", "len" } do
    if item[name] == nil then return nil, ("ranges[%d] lacks %s"):format(index, name) end
    if not seam.u64.is(item[name]) then
      return nil, ("ranges[%d].%s must be a u64"):format(index, name)
    end
  end
  return { offset = item.offset, len = item.len }
end

-- Accepts "whole" or a list of ranges.
function ingress.ranges(ranges, bound)
  if ranges == nil then return "whole" end
  if seam.type(ranges) ~= "list" then return nil, "ranges must be an array" end
  local accepted, sum = {}, 0
  for position, item in ipairs(ranges) do
    local range, why = read_item(item, position - 1)
    if not range then return nil, why end
    local overflowed
    sum, overflowed = seam.u64.add(sum, range.len)
    if overflowed then return nil, "the sum of the lengths overflows a u64" end
    accepted[position] = range
  end
  if sum > bound then
    return nil, ("the ranges ask for %s bytes, over the bound of %s"):format(sum, bound)
  end
  return accepted
end

-- Accepts the token as it is printed again.
function ingress.token(token)
  if seam.type(token) ~= "string" then return nil, "token must be a string" end
  if #token ~= 64 then return nil, ("token must be 64 bytes long, not %d"):format(#token) end
  local bad = token:find("%X")
  if bad then return nil, ("token has no hex digit at byte %d"):format(bad - 1) end
  return token:lower()
end

return ingress
