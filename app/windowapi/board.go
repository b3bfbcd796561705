package windowapi

import (
	"context"

	"agentdeck/app/device"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/protocol/local"
	"agentdeck/core/session"
)

// Boards implements [Machine].
func (r *Real) Boards(ctx context.Context, _ protocol.None) ([]session.Board, error) {
	return device.List(ctx, r.Paths, "")
}

// InstallBoard implements [Machine].
func (r *Real) InstallBoard(ctx context.Context, want local.BoardInstall) (local.BoardResult, error) {
	installer, err := device.NewInstaller(r.Paths, want.Port)
	if err != nil {
		return local.BoardResult{}, err
	}
	if !r.beginInstall() {
		return local.BoardResult{}, message.New("install_under_way", "an install is under way already")
	}
	defer r.setStep(message.Message{})
	var unanswered message.Message
	installer.Progress = r.setStep
	installer.Confirm = func(question message.Message) error {
		if question.Equal(want.Agreed) {
			return nil
		}
		unanswered = question
		return question
	}
	result, err := installer.Install(context.WithoutCancel(ctx), want.UF2)
	if !unanswered.IsZero() {
		return local.BoardResult{Question: unanswered}, nil
	}
	return local.BoardResult{Kept: result.Kept}, err
}

// beginInstall reports whether no other is under way.
func (r *Real) beginInstall() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.step.IsZero() {
		return false
	}
	r.step = message.New("board_looking", "Looking for the board")
	return true
}

func (r *Real) setStep(step message.Message) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.step = step
}

// InstallStep implements [Machine].
func (r *Real) InstallStep(context.Context, protocol.None) (message.Message, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.step, nil
}
