- id: tfpeel-check
  name: tfpeel check
  description: Looks for errors in every environment.
  entry: tfpeel check --all
  language: golang
  files: \.(tf|tofu|tfvars|hcl)(\.json)?$
  pass_filenames: false

- id: tfpeel-review
  name: tfpeel review
  description: Says what the commit does to every environment, and stops it if that adds an error.
  entry: tfpeel review --base HEAD
  language: golang
  always_run: true
  pass_filenames: false
  verbose: true
