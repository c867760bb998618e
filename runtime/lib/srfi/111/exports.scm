(export box box? unbox set-box!)
