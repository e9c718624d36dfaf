version: "2"

run:
  tests: true

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bidichk
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    depguard:
      # The tiers of docs/architecture.md. Each denies those above it.
      rules:
        model:
          files: ["**/model/**", "!$test"]
          deny:
            - pkg: github.com/tfpeel/tfpeel/engine
            - pkg: github.com/tfpeel/tfpeel/ui
        engine:
          files: ["**/engine/**", "!$test"]
          deny:
            - pkg: github.com/tfpeel/tfpeel/ui
            - pkg: github.com/charmbracelet
        base:
          files: ["**/engine/internal/base/**", "!$test"]
          deny:
            - pkg: github.com/tfpeel/tfpeel/engine/internal/lang
            - pkg: github.com/tfpeel/tfpeel/engine/internal/load
            - pkg: github.com/tfpeel/tfpeel/engine/internal/eval
            - pkg: github.com/tfpeel/tfpeel/engine/internal/trace
            - pkg: github.com/tfpeel/tfpeel/engine/internal/redact
            - pkg: github.com/tfpeel/tfpeel/engine/internal/query
        lang:
          files: ["**/engine/internal/lang/**", "!$test"]
          deny:
            - pkg: github.com/tfpeel/tfpeel/engine/internal/load
            - pkg: github.com/tfpeel/tfpeel/engine/internal/eval
            - pkg: github.com/tfpeel/tfpeel/engine/internal/trace
            - pkg: github.com/tfpeel/tfpeel/engine/internal/redact$
            - pkg: github.com/tfpeel/tfpeel/engine/internal/query
        load:
          files: ["**/engine/internal/load/**", "!$test"]
          deny:
            - pkg: github.com/tfpeel/tfpeel/engine/internal/eval
            - pkg: github.com/tfpeel/tfpeel/engine/internal/trace
            - pkg: github.com/tfpeel/tfpeel/engine/internal/redact$
            - pkg: github.com/tfpeel/tfpeel/engine/internal/query
        eval:
          files: ["**/engine/internal/eval/**", "!$test"]
          deny:
            - pkg: github.com/tfpeel/tfpeel/engine/internal/trace
            - pkg: github.com/tfpeel/tfpeel/engine/internal/redact$
            - pkg: github.com/tfpeel/tfpeel/engine/internal/query
        trace:
          files: ["**/engine/internal/trace/**", "!$test"]
          deny:
            - pkg: github.com/tfpeel/tfpeel/engine/internal/redact$
            - pkg: github.com/tfpeel/tfpeel/engine/internal/query
        redact:
          files: ["**/engine/internal/redact/**", "!$test"]
          deny:
            - pkg: github.com/tfpeel/tfpeel/engine/internal/query
        query:
          files: ["**/engine/internal/query/**", "!$test"]
          deny:
            - pkg: github.com/tfpeel/tfpeel/engine/internal/project
            - pkg: github.com/tfpeel/tfpeel/engine/internal/snapshot
            - pkg: github.com/tfpeel/tfpeel/engine/internal/repo
        project:
          files: ["**/engine/internal/project/**", "!$test"]
          deny:
            - pkg: github.com/tfpeel/tfpeel/engine/internal/snapshot
            - pkg: github.com/tfpeel/tfpeel/engine/internal/repo
        snapshot:
          files: ["**/engine/internal/snapshot/**", "!$test"]
          deny:
            - pkg: github.com/tfpeel/tfpeel/engine/internal/repo
        kit:
          files: ["**/ui/internal/kit/**", "!$test"]
          deny:
            - pkg: github.com/tfpeel/tfpeel/ui/internal/app
            - pkg: github.com/tfpeel/tfpeel/ui/internal/views
            - pkg: github.com/tfpeel/tfpeel/ui/internal/host
            - pkg: github.com/tfpeel/tfpeel/ui/internal/workshop
            - pkg: github.com/tfpeel/tfpeel/ui/internal/report
        present:
          files: ["**/ui/internal/present/**", "!$test"]
          deny:
            - pkg: github.com/tfpeel/tfpeel/ui/internal/app
            - pkg: github.com/tfpeel/tfpeel/ui/internal/views
            - pkg: github.com/tfpeel/tfpeel/ui/internal/host
            - pkg: github.com/tfpeel/tfpeel/ui/internal/workshop
            - pkg: github.com/tfpeel/tfpeel/ui/internal/report
            - pkg: github.com/tfpeel/tfpeel/ui/internal/kit/view
        views-and-report:
          files: ["**/ui/internal/views/**", "**/ui/internal/report/**", "!$test"]
          deny:
            - pkg: github.com/tfpeel/tfpeel/ui/internal/app
            - pkg: github.com/tfpeel/tfpeel/ui/internal/host
            - pkg: github.com/tfpeel/tfpeel/ui/internal/workshop
        workshop:
          files: ["**/ui/internal/workshop/**", "!$test"]
          deny:
            - pkg: github.com/tfpeel/tfpeel/ui/internal/app
            - pkg: github.com/tfpeel/tfpeel/ui/internal/views
            - pkg: github.com/tfpeel/tfpeel/ui/internal/host
        host:
          files: ["**/ui/internal/host/**", "!$test"]
          deny:
            - pkg: github.com/tfpeel/tfpeel/ui/internal/app
            - pkg: github.com/tfpeel/tfpeel/ui/internal/views
    errcheck:
      # A failed write to the terminal has nowhere to be reported.
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: blank-imports
        - name: context-as-argument
          arguments:
            - allowTypesBefore: "*testing.T,*testing.B,testing.TB"
        - name: context-keys-type
        - name: dot-imports
        - name: error-naming
        - name: error-return
        - name: errorf
        - name: exported
        - name: increment-decrement
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: time-naming
        - name: unreachable-code
        - name: var-declaration

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/tfpeel/tfpeel

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
