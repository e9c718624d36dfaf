package review

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
)

//go:embed holds_data.txt
var holdsDataList string

var typesWithData = sync.OnceValue(func() map[string]bool {
	types := map[string]bool{}
	for line := range strings.Lines(holdsDataList) {
		line, _, _ = strings.Cut(line, "#")
		for name := range strings.FieldsSeq(line) {
			types[name] = true
		}
	}
	return types
})

func holdsData(resourceType string) bool { return typesWithData()[resourceType] }

// protections are the arguments that make a provider or its cloud refuse to delete, with one of protectingValues.
var (
	protections = []string{
		"deletion_protection", "deletion_protection_enabled", "enable_deletion_protection", "delete_protection", "delete_protection_state",
		"disable_api_termination", "deletion_policy", "settings[0].deletion_protection_enabled",
	}
	protectingValues = []string{"true", "ACTIVE", "PROTECTED", "PREVENT", "DELETE_PROTECTION_ENABLED"}
)

// emptiedBy names, for the types that are deleted only when empty, the argument that empties them first.
var emptiedBy = map[string]string{
	"aws_s3_bucket": "force_destroy", "aws_s3_directory_bucket": "force_destroy", "aws_backup_vault": "force_destroy",
	"aws_athena_database": "force_destroy", "aws_route53_zone": "force_destroy", "aws_ecr_repository": "force_delete",
	"aws_ecrpublic_repository": "force_destroy", "google_storage_bucket": "force_destroy", "google_dns_managed_zone": "force_destroy",
	"google_bigquery_dataset": "delete_contents_on_destroy", "openstack_objectstorage_container_v1": "force_destroy",
}

// obstacle says what will stop the apply that deletes an object, if anything. A deletion goes by the state,
// so it is the base's arguments that count, whatever the same edit does to them.
func obstacle(old *eval.Instance) string {
	rules := old.Cell.Rules()
	argument := func(name string) (text string, known bool) {
		path, _ := address.Parse(name) // the names are this file's
		if _, has := rules.At(path); !has || isSecretAt(old, path) {
			return "", false
		}
		return rules.Text(old.Written, name)
	}
	isForced, _ := argument("force_destroy")
	for _, name := range protections {
		if text, _ := argument(name); slices.Contains(protectingValues, text) && (name != "disable_api_termination" || isForced != "true") {
			return name + " will stop the apply, unless an earlier apply turns it off"
		}
	}
	if name := emptiedBy[old.Cell.Type]; name != "" {
		if text, known := argument(name); known && text != "true" {
			return "the apply will stop unless it is empty, since no earlier apply set " + name
		}
	}
	return ""
}

func isSecretAt(instance *eval.Instance, path address.Path) bool {
	value, found := address.Follow(instance.Written, path)
	return found && value.IsMarked()
}

// noteObstacle adds to the note of an instance that is destroyed or replaced.
func (o *outcome) noteObstacle() {
	if o.old == nil || !o.Action.Destroys() || o.Protected || o.Possible {
		return
	}
	if text := obstacle(o.old); text != "" {
		o.Note = strings.TrimPrefix(o.Note+"; "+text, "; ")
	}
}
