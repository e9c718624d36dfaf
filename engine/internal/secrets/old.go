// Package secrets holds the old names of package redact, until their callers have moved.
package secrets

import "github.com/tfpeel/tfpeel/engine/internal/redact"

type Ranges = redact.Ranges

const Mask = redact.Mask

var Written, Union, IsSecret = redact.Written, redact.Union, redact.IsSecret
