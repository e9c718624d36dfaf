package terragrunt

// MockNote begins the summary of the note that noteMocks makes.
const MockNote = "Mocks stand for the outputs of "
