@echo off
rem Runs this checkout's intently with the built-in model, and sets it up first if need be.
call "%~dp0setup.cmd" local
if %errorlevel% neq 0 exit /b %errorlevel%
"%~dp0..\.venv\Scripts\intently.exe" %*
exit /b %errorlevel%
