---@type vim.lsp.Config
return {
  cmd = { 'kleene', 'lsp' },
  -- The server picks its own files from these by their paths, and leaves the rest alone.
  filetypes = { 'yaml', 'markdown', 'json' },
  root_markers = { '.kleene.yaml', '.git', '.claude-plugin' },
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
