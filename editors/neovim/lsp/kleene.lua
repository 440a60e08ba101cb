local SCRIPTS = { typescript = true, javascript = true }

--- Whether a script may be an agent's tool. The others are left to their own servers.
local function is_tool(path)
  return path:find('/%.opencode/') or path:find('/tools?/')
end

local function folder_with(markers, path)
  local marker = vim.fs.find(markers, { path = vim.fs.dirname(path), upward = true })[1]
  return marker and vim.fs.dirname(marker)
end

---@type vim.lsp.Config
return {
  cmd = { 'kleene', 'lsp' },
  -- The server picks its own files from these by their paths, and leaves the rest alone.
  filetypes = { 'yaml', 'markdown', 'json', 'jsonc', 'toml', 'typescript', 'javascript' },
  -- A function, because `root_markers` cannot skip a buffer.
  root_dir = function(buffer, start)
    local path = vim.fs.normalize(vim.api.nvim_buf_get_name(buffer))
    if not SCRIPTS[vim.bo[buffer].filetype] or is_tool(path) then
      start(folder_with({ '.kleene.yaml', '.git' }, path) or folder_with('.claude-plugin', path))
    end
  end,
  -- Accepting a key opens its values. The server asks for that by the name that VS Code has for it.
  capabilities = { experimental = { commands = { commands = { 'editor.action.triggerSuggest' } } } },
  commands = {
    ['editor.action.triggerSuggest'] = function()
      vim.api.nvim_feedkeys(vim.keycode('<C-x><C-o>'), 'in', false)
    end,
  },
  on_attach = function(_, buffer)
    -- For "create the skill", Neovim makes only a buffer, which cannot be saved until its folder exists.
    if vim.fs.basename(vim.api.nvim_buf_get_name(buffer)) == 'SKILL.md' then
      vim.api.nvim_create_autocmd('BufWritePre', {
        buffer = buffer,
        once = true,
        callback = function(event)
          vim.fn.mkdir(vim.fs.dirname(event.match), 'p')
        end,
      })
    end
  end,
}
