"""One person's way through a run: recruiter, place, records, scores, debrief and credit."""
