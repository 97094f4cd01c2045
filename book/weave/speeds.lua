-- A ```speeds block becomes the table of a lesson's measured speeds.
local files, make_table = require("files"), require("make_table")

-- The block's text is a lesson's number.
---@param block pandoc.CodeBlock
---@return pandoc.Block[]
return function(block)
  local rows, card = pandoc.List(), nil
  for _, row in ipairs(files.table("book/recorded/bench.tsv")) do
    card = row[1]:match("^device %d+: (.*)") or card
    if row[1] == block.text then
      local size = row[3]:reverse():gsub("%d%d%d", "%0,"):gsub(",$", ""):reverse()
      local ours, peers, bytes, peak = row[4], row[6], tonumber(row[7]), row[8]
      rows:insert({ row[2], size, ("%.1f"):format(ours), row[5], ("%.1f"):format(peers),
        ("%.2f"):format(peers / ours), bytes > 0 and ("%.1f%%"):format(bytes / ours / 10 / peak) or "" })
    end
  end
  assert(#rows > 0, "no recorded speeds for lesson " .. block.text .. "; run make record-bench")
  local left, right = pandoc.AlignDefault, pandoc.AlignRight
  return {
    make_table({ "Work", "Size", "µs", "Peer", "µs", "Ratio", "Of peak" },
      { left, right, right, left, right, right, right }, rows),
    pandoc.Div(pandoc.Plain("on " .. card), { class = "caption" }),
  }
end
