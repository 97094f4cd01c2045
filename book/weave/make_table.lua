-- A table with a row of titles.

---@param titles string[]
---@param alignments string[]
---@param rows pandoc.Inlines[][]
---@return pandoc.Table
return function(titles, alignments, rows)
  local function cells(row)
    return pandoc.List(row):map(function(cell) return { pandoc.Plain(cell) } end)
  end
  local widths = pandoc.List(titles):map(function() return 0 end)
  return pandoc.utils.from_simple_table(
    pandoc.SimpleTable({}, alignments, widths, cells(titles), rows:map(cells)))
end
