-- Run by `nvim -l` in a copy of release-kit-broken, with the runtime folder as its argument.
vim.opt.runtimepath:append(arg[1])
vim.lsp.enable('kleene')

local MAPPING = 'commands/release/intent-mapping.yaml'
vim.cmd.edit(MAPPING)
local mapping = vim.api.nvim_get_current_buf()

local function wait(what, holds)
  if not vim.wait(60000, holds, 5) then
    error(('gave up waiting for %s, with %s'):format(what, vim.inspect(vim.diagnostic.get())), 2)
  end
end

local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), '\n')
end

local function on_disk(path)
  return table.concat(vim.fn.readfile(path), '\n')
end

local function has(whole, part)
  return whole:find(part, 1, true) ~= nil
end

local function go_to(pattern)
  vim.api.nvim_set_current_buf(mapping)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern, 'c') > 0, pattern)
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
  go_to(word)
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return has(action.title, title)
    end,
  })
end

--- The items that a request such as `vim.lsp.buf.references` would put in the quickfix list.
local function listed(request)
  local items
  request({
    on_list = function(list)
      items = list.items
    end,
  })
  wait('a list', function()
    return items ~= nil
  end)
  return items
end

local function hover_shows_the_ranking()
  go_to([[name: \zsundo$]])
  vim.lsp.buf.hover()
  wait('the hover', function()
    return vim.b[mapping].lsp_floating_preview ~= nil
  end)
  local popup = vim.b[mapping].lsp_floating_preview
  local hover = text(vim.api.nvim_win_get_buf(popup))
  assert(hover:find('1[ |`]+undo_help[^\n]*\n[^\n]*2[ |`*]+undo'), hover)
  vim.api.nvim_win_close(popup, true)
end

local function quick_fix_applies()
  apply('kit-shpi', 'Change to')
  wait_for_squiggle(nil)
  vim.cmd.write()
  assert(has(on_disk(MAPPING), 'action: kit-ship\n    params'))
end

local function definitions_are_reached()
  go_to([[{ \zshas_undo]])
  vim.lsp.buf.definition()
  wait("the flag's declaration", function()
    return vim.api.nvim_get_current_line() == '  has_undo:'
  end)
  go_to('kit-rollback')
  vim.lsp.buf.definition()
  wait('the skill', function()
    return vim.endswith(vim.api.nvim_buf_get_name(0), '/skills/kit-rollback/SKILL.md')
  end)
end

local function references_and_symbols_are_listed()
  go_to('has_undo')
  local lines = vim.tbl_map(function(item)
    return item.lnum
  end, listed(function(options)
    vim.lsp.buf.references(nil, options)
  end))
  assert(vim.deep_equal(lines, { 10, 17, 22 }), vim.inspect(lines))

  local symbols = listed(vim.lsp.buf.document_symbol)
  local found = vim.iter(symbols):any(function(item)
    return has(item.text, 'ship_beta') and item.lnum == 26
  end)
  assert(found, vim.inspect(symbols))
end

local function an_action_is_completed()
  go_to('show_menu')
  local offered = {}
  -- The menu exists only in Insert mode, so the wait has to happen there.
  vim.keymap.set('i', '<F2>', function()
    wait('completions', function()
      return #vim.fn.complete_info({ 'items' }).items > 0
    end)
    offered = vim.tbl_map(function(item)
      return item.word
    end, vim.fn.complete_info({ 'items' }).items)
  end)
  vim.api.nvim_feedkeys(vim.keycode('Ckit-<C-x><C-o><F2><Esc>'), 'x', false)
  assert(vim.list_contains(offered, 'kit-changelog'), vim.inspect(offered))
  vim.cmd.undo()
end

local function a_skill_is_renamed()
  go_to('kit-ship')
  vim.lsp.buf.rename('kit-publish')
  wait('the rename', function()
    return has(text(mapping), 'kit-publish') and vim.uv.fs_stat('skills/kit-publish') ~= nil
  end)
  vim.cmd.wall()
  assert(has(on_disk('skills/kit-publish/SKILL.md'), 'name: kit-publish\n'))
  assert(select(2, on_disk(MAPPING):gsub('action: kit%-publish', '')) == 2)
  assert(not vim.uv.fs_stat('skills/kit-ship'))
end

-- Neovim does not report this change; the server's watcher has to see it.
local function a_moved_folder_is_noticed()
  assert(vim.uv.fs_rename('skills/kit-changelog', 'attic'))
  wait_for_squiggle('kit-changelog')
  assert(vim.uv.fs_rename('attic', 'skills/kit-changelog'))
  wait_for_squiggle(nil)
end

local function a_skill_is_created_after_emoji()
  vim.api.nvim_buf_set_lines(mapping, -3, -1, true, { 'fallback: {description: "❤\u{fe0f} 😀", action: tidy-up}' })
  wait_for_squiggle('tidy-up')
  apply('tidy-up', 'Create')
  wait_for_squiggle(nil)
  vim.cmd.edit({ bang = true })
  vim.cmd.wall()
  assert(has(on_disk('skills/tidy-up/SKILL.md'), 'name: tidy-up'))
end

local function a_check_is_explained_and_silenced()
  vim.api.nvim_set_current_buf(mapping)
  vim.api.nvim_buf_set_lines(mapping, -2, -1, true, { 'fallback: {action: nowhere}' })
  wait_for_squiggle('nowhere')
  apply('nowhere', 'manual page of `intent/action_target`')
  wait('the manual page', function()
    return vim.startswith(text(0), '# intent/action_target (error)')
  end)
  apply('nowhere', '`intent/action_target` in this file')
  wait_for_squiggle(nil)
  vim.api.nvim_buf_set_lines(mapping, 0, 1, true, {})
  wait_for_squiggle('nowhere')
  apply('nowhere', 'Turn `intent/action_target` off')
  wait_for_squiggle(nil)
  vim.cmd.wall()
  assert(has(on_disk('.kleene.yaml'), '\nchecks:\n  intent/action_target: off'))
end

local function a_key_opens_its_values()
  vim.cmd.edit('.kleene.yaml')
  local function offers(word)
    return function()
      wait(word .. ' in the menu', function()
        return vim.iter(vim.fn.complete_info({ 'items' }).items):any(function(item)
          return vim.startswith(item.word, word)
        end)
      end)
    end
  end
  vim.keymap.set('i', '<F2>', offers('profile'))
  vim.keymap.set('i', '<F3>', offers('strict'))
  vim.api.nvim_feedkeys(vim.keycode('Go<C-u>prof<C-x><C-o><F2><C-y><F3><Esc>'), 'x', false)
  vim.cmd.edit({ bang = true })
end

-- Neovim itself does not ask before it moves a file. This is what a file manager does.
local function a_link_follows_a_moved_file()
  vim.fn.writefile({ '# Guide' }, 'guide.md')
  vim.fn.writefile({ '[a](guide.md)' }, 'index.md')
  vim.cmd.edit('index.md')
  local client = vim.lsp.get_clients({ name = 'kleene' })[1]
  local file = { oldUri = vim.uri_from_fname(vim.fs.abspath('guide.md')) }
  file.newUri = vim.uri_from_fname(vim.fs.abspath('docs/guide.md'))
  local edit
  wait('the edit', function()
    edit = client:request_sync('workspace/willRenameFiles', { files = { file } }, 60000).result
    return edit ~= nil
  end)
  vim.lsp.util.apply_workspace_edit(edit, client.offset_encoding)
  assert(text(0) == '[a](docs/guide.md)', text(0))
end

local function only_tools_among_scripts_attach()
  local function open(path)
    vim.cmd.edit(path)
    return vim.api.nvim_get_current_buf()
  end
  local other, tool = open('src/main.ts'), open('.opencode/tools/deploy.ts')
  wait('the tool to attach', function()
    return #vim.lsp.get_clients({ bufnr = tool }) == 1
  end)
  assert(#vim.lsp.get_clients({ bufnr = other }) == 0)
end

local function an_agent_in_toml_is_checked()
  vim.fn.mkdir('.codex/agents', 'p')
  vim.fn.writefile({ 'name = "scout"' }, '.codex/agents/scout.toml')
  vim.cmd.edit('.codex/agents/scout.toml')
  wait('a finding in TOML', function()
    local found = vim.diagnostic.get(0)[1]
    return found and found.code == 'component/toml_field'
  end)
end

local function health_reports(part)
  vim.cmd.checkhealth('kleene')
  wait('a health report with ' .. part, function()
    return has(text(0), part)
  end)
  vim.cmd.bwipeout()
end

-- A script that runs out of keys ends early, with status 0.
local early_exit = vim.api.nvim_create_autocmd('VimLeavePre', { command = 'cquit' })

wait_for_squiggle('kit-shpi')
hover_shows_the_ranking()
quick_fix_applies()
definitions_are_reached()
references_and_symbols_are_listed()
an_action_is_completed()
a_skill_is_renamed()
a_moved_folder_is_noticed()
a_skill_is_created_after_emoji()
a_check_is_explained_and_silenced()
a_key_opens_its_values()
a_link_follows_a_moved_file()
only_tools_among_scripts_attach()
an_agent_in_toml_is_checked()
health_reports('OK running in ' .. vim.fn.getcwd())
vim.lsp.config('kleene', { cmd = { 'no-such-kleene', 'lsp' } })
health_reports('Put it on PATH')

vim.api.nvim_del_autocmd(early_exit)
