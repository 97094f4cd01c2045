-- The filter for one page of the site.
package.path = "book/weave/?.lua;" .. package.path
local chapter, files, write_search_index = require("chapter"), require("files"), require("search")

---@param document pandoc.Pandoc
---@return pandoc.Pandoc
function Pandoc(document)
  local pages = files.pages()
  local page, at = pages:find_if(function(each) return each.name == document.meta.page end)
  local blocks = chapter(page, false)
  write_search_index(page, blocks)
  page.current = true
  page.sections = pandoc.List()
  for _, block in ipairs(blocks) do
    if block.t == "Header" and block.level == 2 then
      page.sections:insert({ id = block.identifier, heading = pandoc.MetaInlines(block.content) })
    end
  end
  return pandoc.Pandoc(blocks, pandoc.Meta({
    pagetitle = page.title, pages = pages, previous = pages[at - 1], next = pages[at + 1],
  }))
end
