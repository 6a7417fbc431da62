package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/magpie-sched/magpie/internal/gocmd"
)

const bakeHelp = `-bake=SETTINGS, or the variable MAGPIE_BAKE, compiles settings into the
program as its defaults. See 'magpie help settings'.`

func goCommand(verb string) *cobra.Command {
	return passThrough(&cobra.Command{
		Use:   fmt.Sprintf("%s [-bake=SETTINGS] [go %[1]s's flags and arguments]", verb),
		Short: fmt.Sprintf("Run 'go %s' with the Magpie scheduler", verb),
		Long: fmt.Sprintf("Run 'go %s' with the Magpie scheduler. Flags, output and exit status are go's:\nsee 'go help %[1]s'.\n\n%s",
			verb, bakeHelp),
	}, func(cmd *cobra.Command, args []string) error {
		return gocmd.Go(cmd.Context(), verb, args)
	})
}

func execCommand() *cobra.Command {
	return passThrough(&cobra.Command{
		Use:     "exec [-bake=SETTINGS] -- COMMAND [ARGUMENT...]",
		Short:   "Run a command so that each go build inside it uses Magpie",
		Long:    "Run a command so that each go build inside it uses Magpie.\n\n" + bakeHelp,
		Example: "  magpie exec -- make release",
	}, func(cmd *cobra.Command, args []string) error {
		return gocmd.Exec(cmd.Context(), args)
	})
}

// passThrough makes cmd hand its arguments to run unparsed, but for a plea for help.
func passThrough(cmd *cobra.Command, run func(*cobra.Command, []string) error) *cobra.Command {
	cmd.DisableFlagParsing = true
	cmd.DisableFlagsInUseLine = true
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 1 && (args[0] == "-h" || args[0] == "-help" || args[0] == "--help") {
			return cmd.Help()
		}
		return run(cmd, args)
	}
	return cmd
}
