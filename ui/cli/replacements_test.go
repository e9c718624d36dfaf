package cli_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// recordedEdit gives an argument ("block.name" inside a block) a value in HCL, or takes it out. Plan is what the real provider plans.
type recordedEdit struct {
	Argument, Plan string
	To             *string
}

func (e recordedEdit) applyTo(lines []string) []string {
	names := strings.Split(e.Argument, ".")
	blocks, prefix := names[:len(names)-1], names[len(names)-1]+" = "
	var open, written []string
	if e.To != nil {
		written = []string{prefix + *e.To}
	}
	for at, line := range lines {
		switch isInside := slices.Equal(open, blocks); {
		case isInside && strings.HasPrefix(line, prefix):
			return slices.Concat(lines[:at], written, lines[at+1:])
		case isInside && line == "}":
			return slices.Concat(lines[:at], written, lines[at:])
		case line == "}":
			open = open[:len(open)-1]
		case strings.HasSuffix(line, " {"):
			open = append(open, strings.TrimSuffix(line, " {"))
		}
	}
	return slices.Concat(lines, written)
}

// TestRecordedReplacements holds review to what providers plan for single edits.
func TestRecordedReplacements(t *testing.T) {
	mayBeUndecided := []string{
		`aws_alb security_groups ["sg-1"]`, `azurerm_mssql_database sku_name "GP_Gen5_2"`, "google_bigquery_table schema",
		`google_redis_instance redis_version "REDIS_6_X"`, "google_sql_database_instance settings.disk_size 50 no-op",
	}
	names, _ := filepath.Glob(changeCases + "/../replacements/*.json")
	if len(names) == 0 {
		t.Fatal("no cases")
	}
	for _, name := range names {
		var recorded struct {
			Types map[string]struct {
				Body  string
				Edits []recordedEdit
			}
		}
		text, err := os.ReadFile(name)
		must(t, err)
		must(t, json.Unmarshal(text, &recorded))
		t.Run(filepath.Base(name), func(t *testing.T) {
			base, head := "", ""
			for typeName, entry := range recorded.Types {
				for n, edit := range entry.Edits {
					const block = "resource %q \"e%d\" {\n%s\n}\n"
					lines := strings.Split(entry.Body, "; ")
					base += fmt.Sprintf(block, typeName, n, strings.Join(lines, "\n"))
					head += fmt.Sprintf(block, typeName, n, strings.Join(edit.applyTo(lines), "\n"))
				}
			}
			committed(t, map[string]string{"main.tf": base})
			writeFiles(t, map[string]string{"main.tf": head})
			got := map[string]string{}
			for _, change := range reviewOne(t, nil).Changes {
				if got[change.Address] = change.Action; change.Possible || change.MayReplace {
					got[change.Address] = "undecided"
				}
			}
			for typeName, entry := range recorded.Types {
				for n, edit := range entry.Edits {
					action := cmp.Or(got[fmt.Sprint(typeName, ".e", n)], "no-op")
					isThis := func(start string) bool {
						return edit.To != nil && strings.HasPrefix(strings.Join([]string{typeName, edit.Argument, *edit.To, edit.Plan}, " "), start)
					}
					if action != edit.Plan && (action != "undecided" || !slices.ContainsFunc(mayBeUndecided, isThis)) {
						t.Errorf("%s.e%d, %s: got %s, want %s", typeName, n, edit.Argument, action, edit.Plan)
					}
				}
			}
		})
	}
}
