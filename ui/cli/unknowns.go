package cli

import "context"

func unknownsCommand() command {
	return command{
		name: "unknowns", summary: "Rank what cannot be known offline, with the --assume for each",
		examples: []string{"unknowns", `unknowns --assume 'data.aws_region.*.name="eu-west-1"'`},
		answer: func(ctx context.Context, q *query) error {
			ranked, err := q.snapshot.Unknowns(ctx)
			if err != nil {
				return err
			}
			return q.out.Unknowns(q.snapshot, ranked)
		},
	}
}
