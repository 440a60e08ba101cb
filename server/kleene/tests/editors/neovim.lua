-- Run by `nvim -l` in the test's project, with the runtime folder as its argument.
vim.opt.runtimepath:append(arg[1])
vim.lsp.enable('kleene')

vim.cmd.edit('commands/intent-mapping.yaml')
local mapping = vim.api.nvim_get_current_buf()

local function wait(what, holds)
  if not vim.wait(30000, holds, 5) then
    error(('gave up waiting for %s, with %s'):format(what, vim.inspect(vim.diagnostic.get())))
  end
end

local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), '\n')
end

--- The text under the squiggle for an action that leads nowhere.
local function squiggled()
  for _, it in ipairs(vim.diagnostic.get(mapping)) do
    if it.code == 'intent/action_target' then
      return vim.api.nvim_buf_get_text(mapping, it.lnum, it.col, it.end_lnum, it.end_col, {})[1]
    end
  end
end

local function wait_for_squiggle(word)
  wait('a squiggle on ' .. (word or 'nothing'), function()
    return squiggled() == word
  end)
end

local function apply(word, title)
  assert(vim.fn.search(word, 'cw') > 0)
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.title:find(title, 1, true) ~= nil
    end,
  })
end

wait_for_squiggle('show_mneu')

vim.fn.search('building', 'cw')
vim.lsp.buf.hover()
wait('the hover', function()
  return vim.b[mapping].lsp_floating_preview ~= nil
end)
local popup = vim.b[mapping].lsp_floating_preview
assert(text(vim.api.nvim_win_get_buf(popup)):find('app-build', 1, true), 'the hover names the outcome')
vim.api.nvim_win_close(popup, true)

apply('show_mneu', 'show_menu')
wait('no squiggle', function()
  return #vim.diagnostic.get(mapping) == 0
end)
vim.cmd.write()

-- Neovim does not report this change; the server's watcher has to see it.
assert(vim.uv.fs_rename('skills/build', 'attic'))
wait_for_squiggle('app-build')
assert(vim.uv.fs_rename('attic', 'skills/build'))
wait_for_squiggle(nil)

vim.cmd('%substitute/show_menu/tidy-up/')
wait_for_squiggle('tidy-up')
apply('tidy-up', 'Create')
wait_for_squiggle(nil)
vim.cmd.edit({ bang = true })
vim.cmd.wall()

vim.cmd.checkhealth('kleene')
wait('the health report', function()
  return text(0):find('OK running in', 1, true) ~= nil
end)
